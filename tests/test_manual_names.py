"""The names that a released manual shows."""

import pkgutil
import subprocess
import sys

NAMES = {
    "nspdsl": "run compile tag prepare Language Program Prepared Tag Number Date Time Duration Pair Type "
    "read_document Null InputError LimitError WriterError ask verify ChatWriter __version__",
    "nspdsl.data.fields": "RowFile",
    "nspdsl.data.nli": "read_nli",
    "nspdsl.data.qa": "read_qa",
    "nspdsl.data.records": "read_records",
    "nspdsl.data.rules": "read_rule_examples",
    "nspdsl.decoding": "export_grammar",
    "nspdsl.neural": "QuestionAnswerer Verifier ProgramConstraint Believer train_qa train_nli train_rules "
    "QaEvaluation Evaluation cross_validate TransformersWriter",
    "nspdsl.printing": "format_value",
    "nspdsl.reports": "Page",
    "nspdsl.rules": "prove Theory Conclusion GrammarError",
    "nspdsl.rules.probing": "Probe",
    "nspdsl.rules.scoring": "RulesEvaluation",
    "nspdsl.search": "annotate",
    "nspdsl.tagging": "mark prepare read_value tag",
    "nspdsl.tagging.periods": "find_periods",
    "nspdsl.writers": "ProgramWriter Draft Drafts",
    "nspdsl.testing": "programs",
}


def test_each_is_where_the_manual_had_it():
    for module, names in NAMES.items():
        for name in names.split():
            assert pkgutil.resolve_name(f"{module}:{name}") is not None


def test_packages_need_no_import_of_their_own():
    script = "import nspdsl as n; n.decoding.export_grammar, n.reports.Page, n.rules.prove, n.search.annotate"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
