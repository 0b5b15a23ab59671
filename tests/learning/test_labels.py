import csv
from itertools import product
from pathlib import Path

import pytest

from reductions import InputError, Sample, problems, read_instance, write_instance
from reductions.learning import learn, load_model, predict

# Two terms fit this function, but its negation needs four.
POINTS = list(product((0, 1), repeat=4))
TRUTHS = [a & b | c & d for a, b, c, d in POINTS]


def write(name, negative, positive, only=(0, 1)):
    pairs = zip(POINTS, TRUTHS, strict=True)
    rows = [(*point, (negative, positive)[y]) for point, y in pairs if y in only]
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows([(*"abcd", "label"), *rows])
    return [row[-1] for row in rows]


def test_the_chosen_word_is_fitted_saved_and_predicted(run):
    words = write("loans.csv", "denied", "approved")
    learned = run("learn", "2-term-dnf", "loans.csv", "--positive", "Approved", "-o", "m.json")
    assert "0 errors" in learned.out and "True means 'approved'" in learned.out
    assert load_model("m.json").labels == ("denied", "approved")
    assert run("predict", "m.json", "loans.csv", "-o", "-").out.split()[1:] == words
    assert run("predict", "m.json", "loans.csv", "--json").json["predictions"] == words
    assert "predicted approved" in run("predict", "m.json", "loans.csv").out
    other = run("learn", "2-term-dnf", "loans.csv", "--positive", "denied", "--json").json
    assert other["positive"] == "denied" and other["errors"] > 0


@pytest.mark.parametrize(
    "command",
    [("learn", "2-term-dnf"), ("learn", "monomial"), ("learn", "2-cnf"), ("solve", "monomial-fit"),
     ("solve", "two-halfspaces"), ("export", "k-term-dnf", "-k", 2)],
)  # fmt: skip
def test_words_are_not_guessed_where_the_answer_depends_on_them(run, command):
    write("loans.csv", "denied", "approved")
    outcome = run(*command, "loans.csv")
    assert outcome.status == 2 and "--positive" in outcome.err
    assert run(*command, "loans.csv", "--positive", "approved").status == 0


def test_solve_answers_for_the_chosen_class(run):
    write("loans.csv", "denied", "approved")
    asked = "solve", "k-term-dnf", "loans.csv", "--json", "--positive"
    assert [run(*asked, word).json["optimum"] for word in ("approved", "denied")] == [2, 4]


def test_tables_of_clauses_need_a_choice_too(run):
    Path("c.csv").write_text("p,q,r,label\n1,1,1,good\n-1,-1,-1,bad\n")
    assert "--positive" in run("solve", "clause-assignment", "c.csv").err
    model = learn("clause-assignment", "c.csv", positive="bad").model
    assert predict(model, "c.csv").predictions == ["good", "bad"]


def test_a_class_that_is_closed_under_negation_needs_no_choice(run):
    write("loans.csv", "denied", "approved")
    assert run("solve", "threshold-fit", "loans.csv").status == 0
    result = learn("threshold", "loans.csv")
    assert result.errors == learn("threshold", "loans.csv", positive="approved").errors
    assert predict(result.model, "loans.csv").errors == result.errors


@pytest.mark.parametrize(
    ("pair", "positive"),
    [(("No", "Yes"), None), (("-1", "1"), None), (("-", "+"), None), (("neg", "pos"), None),
     (("1", "0"), 0), (("4", "2"), 2), (("yes", "no"), "no"), (("M", "F"), "f"),
     (("a, b", 'say "c"'), 'say "c"')],
)  # fmt: skip
def test_labels_come_back_as_they_were_written(pair, positive):
    words = write("t.csv", *pair)
    learn("2-term-dnf", "t.csv", positive=positive).model.save("m.json")
    predict("m.json", "t.csv").save("out.csv")
    with open("out.csv", newline="") as file:
        assert [cell for (cell,) in csv.reader(file)][1:] == words
    for only in (0, 1):
        write("some.csv", *pair, only=[only])
        assert predict("m.json", "some.csv").errors == 0


def test_a_label_is_not_written_as_a_formula():
    write("t.csv", "=1+1", "fine")
    predict(learn("2-term-dnf", "t.csv", positive="fine").model, "t.csv").save("out.csv")
    assert set(Path("out.csv").read_text().split()) == {"prediction", "'=1+1", "fine"}


def test_other_labels_than_the_hypothesiss_must_be_matched_to_its_own():
    write("t.csv", "denied", "approved")
    model = learn("2-term-dnf", "t.csv", positive="approved").model
    for pair in [("0", "1"), ("refused", "granted")]:
        write("other.csv", *pair)
        with pytest.raises(InputError, match="stands for 'approved' with --positive"):
            predict(model, "other.csv")
        assert predict(model, "other.csv", positive=pair[1]).errors == 0


def test_zero_as_the_positive_class_of_a_sample():
    sample = Sample.from_rows(POINTS, [1 - y for y in TRUTHS])
    write_instance(problems.KTermDnf(sample, 2), "sample.json")
    assert predict(learn("2-term-dnf", sample, positive=0).model, "sample.json").errors == 0


def test_a_choice_that_cannot_apply_is_refused():
    write("t.csv", "denied", "approved")
    with pytest.raises(InputError, match="'aproved', but the labels are 'denied' and 'approved'"):
        learn("monomial", "t.csv", positive="aproved")
    Path("g.edges").write_text("a b\n")
    with pytest.raises(InputError, match="--positive is only for tables"):
        read_instance(problems.VertexCover, "g.edges", positive="a")
