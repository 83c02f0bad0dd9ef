"""Creating, switching, renaming, backing up, restoring and deleting profiles."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from grammar_learner.examples import UNKNOWN, Utterance
from patience_app.language.wording import rank_name, suit_name
from patience_app.messages import capitalised, tr
from patience_app.session.app import App
from patience_app.session.pages import Field, Page, Pressable
from patience_app.session.screens.new_words import new_words_link
from patience_app.session.screens.welcome import greet_if_new
from patience_app.session.view import TextField
from patience_app.storage import backups, profiles
from patience_app.storage.faults import ProfileDamaged
from patience_app.storage.names import LONGEST_NAME, name_key
from patience_app.storage.roster import profile_names


def profiles_page(app: App) -> Page:
    def player(name: str) -> Pressable:
        remark = tr("playing") if name == app.player.profile.name else ""
        return Pressable(
            f"player {name}", lambda: app.pages.open(lambda: _profile_page(app, name)), remark, name
        )

    def create(name: str) -> None:
        profiles.create_profile(name)
        _switch(app, name)

    items = [
        *map(player, profile_names()),
        Pressable(
            "new_profile", lambda: app.pages.open(_Naming(app, tr("New profile"), _free_name(), create).page)
        ),
        app.link("backups", _backups_page),
    ]
    return Page("profiles", tr("Profiles"), tr("Each has its own words, settings and game."), items)


def backups_caveat() -> str:
    """For each page that erases something."""
    return " " + tr("Backups that you made stay, under Profiles.") if backups.saved_backups() else ""


def _profile_page(app: App, name: str) -> Page:
    def use() -> None:
        try:
            _switch(app, name)
        except ProfileDamaged:
            offer_recovery(app, name)

    def rename(new_name: str) -> None:
        profiles.rename_profile(name, new_name)
        _back_to_list(app, tr("{name} is now called {new_name}.", name=name, new_name=new_name))

    def back_up() -> None:
        app.ask_to_wait(tr("Backing up…"))
        app.say(tr("Saved as {file}", file=backups.back_up_profile(name)))

    def confirm_deletion() -> Page:
        text = tr("Its words, recordings, statistics and automatic backups are erased for good.")
        return app.guarded(
            "delete",
            tr("Delete {name}?", name=name),
            text + backups_caveat(),
            "yes_erase",
            lambda: _delete(app, name),
        )

    items = [
        Pressable("use_profile", use),
        Pressable(
            "rename", lambda: app.pages.open(_Naming(app, tr("Rename {name}", name=name), name, rename).page)
        ),
        Pressable("back_up", back_up),
        Pressable("delete", lambda: app.pages.open(confirm_deletion)),
    ]
    playing = app.player.profile
    if name == playing.name:
        return Page("profile", name, items=items)
    keep = new_words_link(app)
    losses = [
        playing.unsaved,
        tr("{name}'s new words will be lost unless you keep them.", name=playing.name) if keep else "",
    ]
    return Page("profile", name, " ".join(filter(None, losses)), [*items, *keep])


def _backups_page(app: App) -> Page:
    def backup(path: Path) -> Pressable:
        return Pressable(
            f"backup {path}", lambda: app.pages.open(lambda: _backup_page(app, path)), label=path.stem
        )

    items = [*map(backup, backups.saved_backups())]
    return Page("backups", tr("Backups"), "" if items else tr("There is no backup yet."), items)


def _backup_page(app: App, path: Path) -> Page:
    def restore() -> None:
        app.ask_to_wait(tr("Restoring…"))
        name = backups.restore_profile(path, _free_name(tr("Restored")))
        _back_to_list(app, tr("Restored as {name}.", name=name))

    def delete() -> None:
        backups.delete_backup(path)
        _back_to_list(app, tr("The backup is deleted."))

    def confirm_deletion() -> Page:
        return app.guarded("delete", tr("Delete this backup?"), path.stem, "yes_erase", delete)

    items = [Pressable("restore", restore), Pressable("delete", lambda: app.pages.open(confirm_deletion))]
    return Page("backup", path.stem, tr("It is restored as a new profile, so nothing is overwritten."), items)


def offer_recovery(app: App, name: str) -> None:
    def recover() -> None:
        app.ask_to_wait(tr("Recovering…"))
        outcome = backups.recover_profile(name)
        _switch(app, name)
        app.say(outcome)

    text = tr("It is damaged. It can go back to its newest sound backup; the damaged file is kept.")
    app.pages.open(
        lambda: app.confirmation("recover", tr("Recover {name}'s profile?", name=name), text, recover)
    )


def _switch(app: App, name: str) -> None:
    if name != app.player.profile.name or app.player.profile.path is None:
        app.ask_to_wait(tr("Changing player…"))
        app.seat(profiles.open_profile(name))
    app.pages.close()
    app.say(tr("Playing as {name}.", name=app.player.profile.name))
    greet_if_new(app)
    profiles.switch_profile(name)


def _delete(app: App, name: str) -> None:
    if name != app.player.profile.name:
        profiles.delete_profile(name)
        _back_to_list(app, tr("{name} is deleted.", name=name))
        return
    _switch(app, next((other for other in profile_names() if other != name), _free_name()))
    profiles.delete_profile(name)
    app.say(tr("{name} is deleted. Playing as {other}.", name=name, other=app.player.profile.name))


def _back_to_list(app: App, reply: str) -> None:
    app.pages.open(lambda: profiles_page(app))
    app.say(reply)


def _is_free(name: str) -> bool:
    return name_key(name) not in map(name_key, profile_names())


def _free_name(stem: str = "") -> str:
    stem = stem or tr("Player")
    return next(filter(_is_free, (stem if n == 1 else f"{stem} {n}" for n in count(1))))


class _Naming:
    def __init__(self, app: App, title: str, name: str, save: Callable[[str], None]) -> None:
        self._title, self._name, self._save = title, name, save
        self._suggested, self._edited = 0, False
        self._app, self._overheard = app, ""

    def page(self) -> Page:
        return Page(
            "name",
            self._title,
            tr("Say a name, type one, or take a suggestion."),
            [Pressable("save", self._submit), Pressable("suggest", self._suggest)],
            (TextField(self._name, suggested=not self._edited),),
            field=Field(self._edit, self._submit),
            on_speech=self._hear,
        )

    def _edit(self, name: str) -> None:
        self._name, self._edited = name[:LONGEST_NAME], True

    def _hear(self, utterance: Utterance, audio: bytes | None) -> None:
        name = " ".join(word.capitalize() for word in utterance.words)
        decent = self._app.player.language.obscenities.masked(name) == name
        if name and decent and UNKNOWN not in utterance.words:
            self._edit(name)
            self._overheard = self._name if audio else ""

    def _suggest(self) -> None:
        """For a player who can neither type a name nor say one."""
        names = [*map(suit_name, "HSDC"), *map(rank_name, (1, 13, 12, 11))]
        self._name = _free_name(capitalised(names[self._suggested % len(names)]))
        self._suggested, self._edited = self._suggested + 1, False

    def _submit(self) -> None:
        app, save = self._app, partial(self._save, self._name.strip())
        if self._name == self._overheard:  # It may be somebody's talk, and a name is stored.
            app.pages.open(
                lambda: app.guarded(
                    "keep_name", tr("Is the name {name}?", name=self._name), "", "yes_keep", save
                )
            )
        else:
            save()
