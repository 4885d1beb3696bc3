"""Our `translate`, `static` and `url` give what Django's give, however often they are rendered."""

import pytest
from django.template import Context, Engine, engines
from django.utils import translation

STOCK = Engine(builtins=["django.templatetags.i18n", "django.templatetags.static"])
READERS = [
    ("en", {"pk": 1, "word": "Help", "kind": "a tab", "file": "icon.svg", "token": "a"}),
    ("ru", {"pk": 2, "word": "Back", "kind": "a tab", "file": "js/page.js", "token": "b&'c"}),
    ("ru", {"pk": 3, "word": "<b>", "kind": "", "file": "icon.svg", "token": "d"}),
]


@pytest.mark.parametrize(
    "source",
    [
        '{% translate "Help" %}',
        """{% translate "The GM's summary" %} {% translate '100% <b>' %}""",
        '{% translate "Talk" context "a tab" %}',
        '{% translate "Talk" context kind %}',
        '{% translate "Help"|add:word %}',
        '{% translate "Help" as said %}[{{ said }}]',
        "{% translate word %}",
        '{% language "ru" %}{% translate "Help" %}{% endlanguage %}',
        "{% static 'icon.svg' %} {% static file %}",
        "{% static 'icon.svg' as path %}[{{ path }}]",
        "{% url 'inbox' %} {% url 'scene' pk %} {% url 'entry' pk 7 %} {% url 'scene' pk=pk %}",
        "{% url 'scene' pk as home %}[{{ home }}] {% url 'scene' word as none %}[{{ none }}]",
        "{% url 'setup' token %}{% autoescape off %}{% url 'setup' token %}{% endautoescape %}",
    ],
)
def test_a_tag_gives_what_djangos_does(source):
    ours, stock = engines["django"].from_string(source), STOCK.from_string(source)
    for language, values in READERS * 2:
        with translation.override(language):
            assert ours.render(values) == stock.render(Context(values))
