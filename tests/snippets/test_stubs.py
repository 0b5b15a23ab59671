"""The first-order reader claims no value that Python does not give, for any stub or operator."""

import pytest

from tests.snippets.generator import failing_snippets, snippets
from tests.snippets.stub_readings import FORMS, Findings
from tests.snippets.stub_subjects import subjects

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")
MOST_TRIES = 8


@pytest.mark.parametrize(("name", "step"), [("built", 1), ("source", 3), ("directed source", 11)])
def test_right_uses_are_read_and_give_pythons_value(name, step):
    findings, chosen = Findings(), subjects(FORMS[name].vocabulary)[::step]
    for subject in chosen:
        for seed in range(MOST_TRIES):
            if not findings.agreeing[subject.template]:
                findings.add(name, snippets([subject], seed, 1))
    assert not findings.faults, "\n".join(findings.faults)
    never_read = [x for x, count in findings.agreeing.items() if not count]
    assert len(never_read) <= 0.05 * len(chosen), never_read
    assert findings.verdicts["agrees"] >= 0.5 * findings.verdicts.total()


@pytest.mark.parametrize("name", ["built", "source"])
def test_wrong_uses_claim_no_other_value(name):
    findings, chosen = Findings(), subjects(FORMS[name].vocabulary)
    findings.add(name, [x for x in snippets(chosen[::3], 0, 2) if x.kind != "well-typed"])
    findings.add(name, [x for one in chosen[1::7] for x in failing_snippets(one, 0)][::25])
    assert not findings.faults, "\n".join(findings.faults)
    assert findings.verdicts.total() >= 200
    assert findings.verdicts["agrees"] >= 20
