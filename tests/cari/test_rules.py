import pytest

from stylex.cari.guards_cari import find_fault
from stylex.cari.rules_cari import apply_rules
from stylex.cari.spans_cari import protected_spans
from stylex.hub.rules import read_user_rules, rule_tables


def test_the_tables_are_large_and_each_form_stands_once():
    tables = rule_tables()
    forms = [form for table in tables.values() for form in table]
    assert len(tables["slang"]) > 1000
    assert len(forms) == len(set(forms))
    assert all(form == form.lower().strip() for form in forms)


@pytest.mark.parametrize(
    ("word", "alternatives", "safe"),
    [
        ("ur", {"your", "you are"}, False),
        ("your", {"you are"}, False),
        ("intro", {"introduction", "introvert"}, False),
        ("tmrw", {"tomorrow"}, True),
        ("he’s", {"he is", "he has"}, False),
        ("won't", {"will not"}, True),
        ("happyyyy", {"happy"}, True),
        ("plsss", {"please"}, True),
        ("hikin", {"hiking"}, True),
        ("kitchne", {"kitchen"}, False),
        ("friday", {"Friday"}, True),
        ("?!!", {"?"}, True),
    ],
)
def test_each_source_proposes(rules, word, alternatives, safe):
    (proposal,) = rules.propose(f"Ask {word}")
    assert alternatives <= set(proposal.alternatives)
    assert proposal.safe == safe


@pytest.mark.parametrize(
    "text",
    ["Ask Zorvane", "The favorite colour", "Kim's cabin", "Use `u r` at x.org/u or @u", "<3 years"],
)
def test_names_spellings_and_protected_spans_draw_no_proposal(rules, text):
    assert rules.propose(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Adobe XD tips xD", "Adobe XD tips."),
        ("lol, i dont know haha", "I do not know."),
        ("can u come tmrw", "Can you come tomorrow?"),
        ("the U.N. took a u-turn ,sadly!!!", "The U.N. took a u-turn ,sadly."),
        ("lol", "lol"),
        ("Why don't you come?", "Why do you not come?"),
        ("*lol* it is 10 um wide (i) x", "*lol* it is 10 um wide (i) x."),
        ("As is his wont, the dept. said no", "As is his wont, the dept. said no."),
        ("see example.de/a?u=1&info=2", "See example.de/a?u=1&info=2."),
        ("example.org is down", "example.org is down."),
        ("iPhone 2 is ur best bet", "iPhone 2 is ur best bet."),
    ],
)
def test_the_safe_rules_alone(rules, text, expected):
    assert apply_rules(text, rules.propose(text)) == expected


@pytest.mark.parametrize(
    "span",
    [
        *("https://example.org/u/Xy_2?r=4", "a.b@example.org", "@demo_u2", "#b4", "`mk -u`", "[u](x.md)", "~/a/b.txt"),
        *("£42.50", "18:45", "5 pm", "3/4", "20%", "日本語", "привет мир", "👩‍👩‍👧", "snake_case", "<br>", "[SEP]"),
    ],
)
def test_protected_spans(span):
    text = f"see {span}, ok."
    assert [text[start:end] for start, end, _ in protected_spans(text)] == [span]


@pytest.mark.parametrize(
    ("source", "rewrite", "fault"),
    [
        ("me n him seen the kids 2day lol", "He and I saw the children today.", None),
        ("i dont want nothing", "I do not want anything.", None),
        ("goin 2 the libary", "I am going to the library.", None),
        ("pay £5 at [1]", "Pay £5.", "lost_span"),
        ("pay £5 now", "Pay $5 now.", "lost_span"),
        ("it is *very* late", "It is very late.", "lost_span"),
        ("we need 15 chairs", "We need 50 chairs.", "lost_number"),
        ("we need chairs", "We need 3 chairs.", "lost_number"),
        ("i dont agree", "I do agree.", "lost_negation"),
        ("i agree", "I do not agree.", "lost_negation"),
        ("they gave us the blue kettle", "They gave us the blue.", "lost_ending"),
        ("the old kettle broke", "The kettle broke.", "lost_word"),
        ("he is happy", "He is unhappy.", "lost_ending"),
        ("the old tea", "The cold tea.", "lost_word"),
        ("my room mate left", "My roommate left.", None),
        ("i have no idea", "I have an idea.", "lost_negation"),
        ("i need 2 tickets", "I need tickets.", "lost_number"),
        ("move it from 3 to 5", "Move it from 5 to 3.", "reordered"),
        ("it was unhelpful today", "It was helpful today.", "lost_word"),
        ("tea or coffee", "Tea and coffee.", "lost_word"),
        ("the man left", "The left.", "lost_word"),
        ("she called", "He called.", "lost_word"),
        ("ask Zorvane today", "Ask Zorvan today.", "lost_word"),
        ("the kettle broke", "The new kettle broke.", "new_word"),
        ("the kettle broke", "The kettle kettle broke.", "new_word"),
        ("we ca n't go", "We cannot go.", None),
        ("i do n't know", "I know.", "lost_negation"),
        ("n't now", "Not now.", None),
        ("i know c++ and c#", "I know C and C#.", "lost_span"),
        ("i know c++ and c#", "I know C++ and C.", "lost_span"),
        ("i know c++ and c#", "I know C++ and C#.", None),
        ("u need 5+ years", "You need 5 years.", "lost_span"),
        ("i got an A-", "I got an A.", "lost_span"),
        ("its 30° outside", "It is 30 outside.", "lost_span"),
        ("salt + pepper", "Salt and pepper.", None),
        ("not for kids <3 years old", "Not for kids years old.", "lost_span"),
        ("so cute <3", "So cute.", None),
    ],
)
def test_the_guards(rules, source, rewrite, fault):
    found = find_fault(source, rewrite, rules.propose(source), rules)
    assert (found and found[0]) == fault


def test_a_users_rules(write_csv):
    rows = [("Informal", "Formal"), ("PO", "purchase order"), ("po", "post office"), ("thx", "thx"), ("meh", "-")]
    assert read_user_rules(write_csv("rules.csv", rows, delimiter=";")) == {
        "PO": ["purchase order", "post office"],
        "thx": ["thx"],
        "meh": [""],
    }
    with pytest.raises(ValueError, match="line 6: a cell is empty"):
        read_user_rules(write_csv("rules.csv", [*rows, ("a", "")]))
    with pytest.raises(ValueError, match="needs the header informal,formal"):
        read_user_rules(write_csv("rules.csv", rows[1:]))
