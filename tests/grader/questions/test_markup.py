import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.questions.markup import render, render_inline
from grader.questions.quoting import literal


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            r"\(a<b\) and \(c>d\)",
            '<span class="math">a&lt;b</span> and <span class="math">c&gt;d</span>',
        ),
        (r"\(a_1 * b_2 * \{c\} \\ d\)", r'<span class="math">a_1 * b_2 * \{c\} \\ d</span>'),
        ("From $5 to $6", "From $5 to $6"),
        (r"`\(x\)`", r"<code>\(x\)</code>"),
        (r"So \[x\] holds", 'So <span class="math display">x</span> holds'),
        (r"\[x^2\]", '<div class="math display">x^2</div>'),
        ("$$\na\n- b\n=\nc\n$$", '<div class="math display">a\n- b\n=\nc</div>'),
        (r"\(<script>\)", '<span class="math">&lt;script&gt;</span>'),
        ("<b onclick=x>", "&lt;b onclick=x&gt;"),
        ("**F1**", "<strong>F1</strong>"),
    ],
)
def test_maths_survives_and_html_is_text(markdown, expected):
    assert render_inline(markdown) == expected


def test_display_maths_may_interrupt_a_paragraph():
    assert (
        render("So\n\\[ x \\]\nholds")
        == '<p>So</p>\n<div class="math display">x</div><p>holds</p>\n'
    )


def test_a_table_is_aligned_by_class_and_never_by_style():
    page = render("| a | b |\n|:-:|--:|\n| \\(\\|x\\|\\) | 2 |")
    assert '<td class="align-center"><span class="math">|x|</span></td>' in page
    assert "style" not in page


def test_code_keeps_its_text():
    assert render("```python\na < $$b$$\n```") == (
        '<pre><code class="language-python">a &lt; $$b$$\n</code></pre>\n'
    )


def test_an_image_is_shown_only_from_its_own_bytes():
    shown = '<p><img src="data:image/svg+xml;base64,AAAA" alt="A &quot;tree&quot;"></p>\n'
    assert render('![A "tree"](data:image/svg+xml;base64,AAAA)') == shown
    assert render('![A "tree"](<my tree.SVG>)', {"my tree.SVG": "AAAA"}) == shown
    for source in ("tree.png", "https://example.org/a.png", "//example.org/a.png"):
        assert render(f"![A tree]({source})") == "<p>A tree</p>\n"


@pytest.mark.parametrize(
    "target", ["javascript:alert(1)", "data:text/html,x", "data:image/png;base64,AA", "file:///a"]
)
def test_a_link_may_not_run_or_carry_anything(target):
    assert "href" not in render(f"[here]({target})")
    assert 'href="https://example.org"' in render("[here](https://example.org)")


PIECES = [
    *"\\`*_~<>&#|$[]()!-+=:.1a \n",
    "$$",
    r"\(",
    r"\)",
    "    ",
    "---",
    "1. ",
    "&amp;",
    "<a@b.c>",
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_students_text_is_shown_exactly_as_typed(text):
    shown = html.unescape(re.sub(r"</?p>|<br>", "", render(literal(text))))
    assert shown.split() == text.split()
