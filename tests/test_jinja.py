"""A user's template means to our compiler what it means to Jinja's own."""

import jinja2
import pytest

MACRO = "{% macro tag(name, rest='') %}<{{ name }}>{{ rest }}{{ caller() if caller }}{% endmacro %}"
META = {"text": "<a href='x'>\"&\"</a>", "n": 3, "yes": True, "none": None, "list": ["<", 2], "items": "key"}


@pytest.mark.parametrize(
    "template",
    [
        "{% for name in meta %}{{ meta[name] }}|{{ ', ' if not loop.last }}{{ loop.cycle('<', '>') }}{% endfor %}",
        "{{ meta.text }} {{ meta.text|safe }} {{ meta.gone }} {{ meta.gone is defined }} {{ meta.items()|length }}",
        "{{ (meta.n if meta.none) is defined }} {{ meta.text.upper().split('&')[meta.list.index(2)] }}",
        MACRO + "{{ tag('b', rest=meta.text) }} {{ tag(*meta.list) }} {% call tag('i') %}{{ meta.text }}!{% endcall %}",
        MACRO + "{% autoescape false %}{{ meta.text }} {{ tag(meta.text) ~ '<' }}{% endautoescape %}",
        "{% autoescape meta.none %}{{ meta.text }} and {{ meta.n }}{% endautoescape %}",
        "{% set kept %}{{ meta.text }}<b>{% endset %}{{ kept }} {% filter upper %}{{ meta.text }}a{% endfilter %}",
        "{% set s = namespace(n=0) %}{% for found in range(meta.n) if found != meta.n - 2 %}{% set s.n = s.n + found %}{% endfor %}{{ s.n }}",
        "{% for owner in [[1, ['<']]] recursive %}({{ loop(owner) if owner is sequence and owner is not string else owner }}){% endfor %}",
        "{% block a %}{{ meta.text }}.{% endblock %}{{ self.a() }}",
    ],
)
def test_a_template_gives_what_jinja_gives(site_of, template):
    template = f"{{% set meta = {META} %}}{template}"
    site = site_of({"k.md": "---\nlayout: own\n---\n", "templates/own.html": template})
    plain = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    assert site.read("k.html") == plain.from_string(template).render()
