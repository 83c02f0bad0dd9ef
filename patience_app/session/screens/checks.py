"""What `patience doctor` checks, for someone with no terminal."""

from patience_app.computer.checkup import Checkup, Finding, microphone_finding
from patience_app.messages import tr, tr_plural
from patience_app.session.app import App
from patience_app.session.launch import Computer
from patience_app.session.pages import Item, Page


def checks_link(app: App) -> list[Item]:
    computer = app.launch.computer
    return [Item("checks", lambda: app.pages.open(_Checks(app, computer).page))] if computer else []


class _Checks:
    def __init__(self, app: App, computer: Computer) -> None:
        self._app, self._computer = app, computer
        self._checkup = self._start()

    def page(self) -> Page:
        findings = self._findings()
        rows: list[tuple[str, str]] = []
        if findings is None:
            text = tr("Checking. This takes a few seconds.")
        else:
            amiss = sum(not finding.ok for finding in findings)
            rows = [_row(finding) for finding in sorted(findings, key=lambda finding: finding.ok)]
            count = tr_plural("{count} thing needs attention.", "{count} things need attention.", amiss)
            text = count if amiss else tr("All is well.")
        return Page(
            "checks",
            tr("Checking this computer"),
            text,
            [Item("check_again", self._again)],
            rows=rows,
            outdated=lambda: self._findings() != findings,
        )

    def _findings(self) -> list[Finding] | None:
        others = self._checkup.findings
        return others and [microphone_finding(self._app.listening.microphone_state), *others]

    def _start(self) -> Checkup:
        return Checkup(self._app.player.settings.language, self._computer.model)

    def _again(self) -> None:
        if self._checkup.findings:
            self._checkup = self._start()


def _row(finding: Finding) -> tuple[str, str]:
    subject, text = finding.worded()
    return subject if finding.ok else tr("Problem: {subject}", subject=subject), text
