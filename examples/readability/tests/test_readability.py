from textmine.testing import bot, plugin_files, workspace

__all__ = ["bot", "plugin_files", "workspace"]

HARD = (
    "Notwithstanding considerable institutional opposition, comprehensive modernisation continued."
)


def test_long_words_make_a_document_hard(workspace, bot):
    workspace.build({"id": "hard", "text": HARD}, lang="en")
    assert next(iter(bot.reply("which document is hardest to read?").result.documents)) == "hard"


def test_the_report_has_its_section(workspace, tmp_path):
    workspace.report(out=tmp_path / "report.html")
    assert "<h2>Hardest to read</h2>" in (tmp_path / "report.html").read_text(encoding="utf-8")
