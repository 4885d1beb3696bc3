from games.rules.enigma.ruleset import Enigma
from games.rules.freeform.ruleset import Freeform
from games.rules.homebrew.ruleset import Homebrew
from games.rules.ruleset import RuleSet
from games.rules.wind.ruleset import Wind

RULESETS: dict[str, RuleSet] = {
    rules.key: rules for rules in (Wind(), Enigma(), Freeform(), Homebrew())
}
# The default rule set for imported games, chosen because it requires nothing of character sheets.
FOR_ANY_STORY = Freeform.key
