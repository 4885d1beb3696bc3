from games.rules.enigma.ruleset import Enigma
from games.rules.freeform.ruleset import Freeform
from games.rules.homebrew.ruleset import Homebrew
from games.rules.ruleset import RuleSet
from games.rules.wind.ruleset import Wind

RULESETS: dict[str, RuleSet] = {
    rules.key: rules for rules in (Wind(), Enigma(), Freeform(), Homebrew())
}
FOR_ANY_STORY = Freeform.key  # An imported game's default rule set: it requires nothing of sheets.
