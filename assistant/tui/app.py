"""The terminal UI: keys and voice go to the dialogue's thread, and its events come back."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events, on
from textual.actions import SkipAction
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer, Input

from ...nlu.stop import is_stop
from ..events import Turn
from ..settings import Settings
from . import messages
from .dialogue_thread import DialogueThread
from .messages import Utterance
from .screens import Help, Picker
from .text import plain, printable
from .voice_link import open_voice
from .widgets.panes import LISTS, Panes
from .widgets.prompt import Prompt
from .widgets.status_bar import StatusBar

if TYPE_CHECKING:
    from ..speech.live.voice import Voice

_WELCOME = "Tell me what to do with the things on my table, then ask me why."


class WhybotApp(App[str]):
    TITLE = "whybot"
    CSS_PATH = "whybot.tcss"
    AUTO_FOCUS = "Prompt, .dialog, Input"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (70, "-normal"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "stop", "Stop", priority=True, key_display="Esc"),
        Binding("ctrl+t", "talk", "Talk", priority=True, show=False),
        Binding("f1", "help", "Help", key_display="F1"),
        Binding("f2", "open_list('plan')", "Plan", key_display="F2"),
        Binding("f3", "open_list('why')", "Why", key_display="F3"),
        Binding("f4", "open_list('beliefs')", "Beliefs", show=False),
        Binding("f5", "open_list('rules')", "Rules", show=False),
        Binding("f6", "enlarge", "Zoom", key_display="F6"),
        Binding("ctrl+o", "pick_scene", "Scene"),
        Binding("ctrl+c", "quit", "Quit", priority=True),
        Binding("pageup", "page(-1)", "Scroll up", show=False),
        Binding("pagedown", "page(1)", "Scroll down", show=False),
    ]

    def __init__(self, settings: Settings, voice: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.failure: Exception | None = None  # why the UI ended, if it was not asked to
        self._settings, self._wants_voice = settings, voice
        self._voice: Voice | None = None
        self._overview: messages.Overview | None = None
        self._dialogue = DialogueThread(settings, self.post_message, self._speak)
        self.status, self.panes, self.prompt = StatusBar(), Panes(), Prompt()

    @property
    def idle(self) -> bool:
        return self._overview is not None and not self.panes.conversation.waiting

    def compose(self) -> ComposeResult:
        yield from (self.status, self.panes, self.prompt, Footer())

    def on_mount(self) -> None:
        self.status.show_place(self._settings)
        self.panes.conversation.add_note(plain(_WELCOME))
        self._show_activity()

    def on_ready(self) -> None:
        """The first frame is on the screen; the rest loads behind it."""
        self._dialogue.start()
        if self._wants_voice:
            self._voice = open_voice(self._settings, self._dialogue, self.post_message)

    def on_unmount(self) -> None:
        self.stop_robot()
        if self._voice:
            self._voice.close()
        self._dialogue.close()

    def _handle_exception(self, error: Exception) -> None:
        self.failure = self.failure or error
        super()._handle_exception(error)

    # Input

    def stop_robot(self) -> None:
        """Safe on any thread."""
        self._dialogue.stop()
        if self._voice:
            self._voice.hush()

    def send(self, utterance: Utterance) -> None:
        stops = is_stop(utterance.text)
        if stops:
            self.stop_robot()
        # A turn that is cut short says so itself, so that stop needs no reply of its own.
        answered = not (stops and self.panes.conversation.waiting)
        self.prompt.advance_tour(utterance.text)
        self.panes.return_to_present()
        self.panes.conversation.add_utterance(utterance, answered)
        self._show_activity()
        if answered:
            self._dialogue.submit(utterance)

    @on(Input.Submitted, "Prompt")
    def _typed(self, submitted: Input.Submitted) -> None:
        self.send(Utterance(submitted.value))

    def on_key(self, event: events.Key) -> None:
        """Typing goes to the prompt from any pane."""
        if event.is_printable and len(self.screen_stack) == 1 and not self.prompt.has_focus:
            self.screen.set_focus(self.prompt)
            self.prompt.insert_text_at_cursor(event.character or "")

    # Voice

    def _speak(self, text: str) -> None:
        if self._voice:
            self._voice.say(text)

    def on_heard(self, heard: messages.Heard) -> None:
        self.send(heard.utterance)

    def on_heard_stop(self) -> None:
        self.panes.conversation.add_utterance(Utterance("Stop.", spoken=True), answered=False)

    def on_voice_changed(self, change: messages.VoiceChanged) -> None:
        self.status.show_voice(change.state, change.level)

    def on_voice_failed(self, failed: messages.VoiceFailed) -> None:
        self.panes.conversation.add_note(plain(f"! {failed.text}"), "problem")

    # The dialogue's side

    def on_overview(self, overview: messages.Overview) -> None:
        self._overview = overview
        self.status.show_place(overview.settings)
        self.panes.draw_overview(overview)
        completions = self.prompt.completions
        completions.names, completions.examples = list(overview.names.values()), overview.examples
        completions.ids, completions.scenes = [*overview.names, "table"], overview.scenes
        if overview.fresh:
            self.prompt.offer(overview.examples)
        self._show_activity()

    def on_happened(self, happened: messages.Happened) -> None:
        self.panes.draw_event(happened)
        self._show_activity()
        if isinstance(happened.event, Turn) and happened.event.farewell:
            self.exit(printable(happened.event.reply))

    def on_dropped(self, dropped: messages.Dropped) -> None:
        self.panes.conversation.drop_reply(dropped.utterance, dropped.cause)
        self.panes.plans.act(None)
        self._show_activity()

    def on_filmed(self, filmed: messages.Filmed) -> None:
        self.panes.draw_frame(filmed)

    def on_crashed(self, crashed: messages.Crashed) -> None:
        self.failure = crashed.error
        self.exit()

    def _show_activity(self) -> None:
        busy = bool(self.panes.conversation.waiting)
        if self._overview is None:
            self.status.show_activity("loading")
        elif progress := self.panes.plans.progress:
            self.status.show_activity("moving", progress)
        else:
            self.status.show_activity("thinking" if busy else "ready")
        if self._voice:
            self._voice.set_busy(busy)

    # Keys and the command palette

    def action_stop(self) -> None:
        self.stop_robot()
        if len(self.screen_stack) > 1:
            raise SkipAction  # the same key goes on to close the dialog
        self.panes.return_to_present()
        self.prompt.focus()

    def action_talk(self) -> None:
        if self._voice:
            self._voice.toggle_talk()

    def action_help(self) -> None:
        self.push_screen(Help(self._overview.examples if self._overview else ()))

    def action_open_list(self, name: str) -> None:
        self.panes.open_list(name)

    def action_enlarge(self) -> None:
        self.panes.toggle_enlarged()

    def action_page(self, by: int) -> None:
        conversation = self.panes.conversation
        (conversation.scroll_page_up if by < 0 else conversation.scroll_page_down)(animate=False)

    def action_pick_scene(self) -> None:
        def start(scene: str | None) -> None:
            if scene:
                self.send(Utterance(f"/scene {scene}"))

        if self._overview:
            self.push_screen(Picker("Scenes", "or type /scene FILE", self._overview.scenes), start)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield SystemCommand("Help", "Keys, slash lines and things to say", self.action_help)
        yield SystemCommand("Scene", "Start again on another table", self.action_pick_scene)
        yield SystemCommand(
            "Save", "Write this conversation as a test", partial(self.prompt.fill, "/save ")
        )
        for name, summary in LISTS.items():
            yield SystemCommand(name.title(), summary, partial(self.panes.open_list, name))
        yield SystemCommand("Zoom", "Enlarge the picture", self.action_enlarge)
        if self._voice:
            devices = self._settings.microphone, self._settings.loudspeaker
            reconnect = partial(self._voice.use_devices, *devices)
            yield SystemCommand("Reconnect", "Try the microphone and speaker again", reconnect)
        yield SystemCommand("Light or dark", "Switch the theme", self.action_toggle_dark)
        yield SystemCommand("Theme", "Choose among all themes", self.action_change_theme)
        yield SystemCommand("Quit", "Stop the arm and leave", self.exit)
