"""The two ends of the link. Each runs on a thread of its own, so no window ever waits for the network."""

import asyncio
import logging
import queue
import socket
import ssl
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self
from weakref import WeakSet

from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.frames import CloseCode
from websockets.typing import Subprotocol

from patience_app.errors import PatienceError
from patience_app.game.game import Game
from patience_app.research.study import pairing_code
from patience_app.research.study.messages import (
    LARGEST_ORDER,
    Order,
    Snapshot,
    as_text,
    read_order,
    read_scene,
)

LOOPBACK, PORT = "127.0.0.1", 47600
PROTOCOLS = [Subprotocol("patience-wizard-1")]
RETRY_SECONDS = 0.5

_PING_SECONDS = 2.0
_SILENT_SECONDS = 5.0  # After this long with no answer, the other end counts as gone.
_MOST_BLOCKS = 40  # A second of audio. Older sound is of no use to a console that has fallen behind.
_MOST_ORDERS = 32
_MOST_CALLERS = 200  # On Windows the loop fails if it has to watch over 512 sockets.

# Strangers at the port must not fill the terminal.
_quiet = logging.getLogger(__name__)
_quiet.disabled = True

_AT_BOTH_ENDS: dict[str, Any] = {
    "subprotocols": PROTOCOLS,
    "compression": None,
    "open_timeout": _SILENT_SECONDS,
    "ping_interval": _PING_SECONDS,
    "ping_timeout": _SILENT_SECONDS,
    "close_timeout": 1.0,
    "logger": _quiet,
}


class _End:
    def _start(self) -> None:
        # Windows' usual loop stops listening for good if a caller hangs up while being accepted.
        self._loop = asyncio.SelectorEventLoop()
        self._loop.set_exception_handler(lambda loop, context: None)
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run_loop, name="link", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._soon(self._closing.set)
        self._thread.join(2.0)  # A peer that never answers must not keep the program open.

    async def _run(self) -> None:
        raise NotImplementedError

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._run())

    def _soon(self, action: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(action)


class _Outbox:
    """For one console: the newest audio, and a flag that there is something to send."""

    def __init__(self) -> None:
        self.audio: deque[bytes] = deque(maxlen=_MOST_BLOCKS)
        self.due = asyncio.Event()


class _Door(socket.socket):
    """A listening socket that turns callers away while there are too many."""

    def __init__(self, listening: socket.socket) -> None:
        super().__init__(listening.family, listening.type, listening.proto, listening.detach())
        self._callers = WeakSet[socket.socket]()

    def accept(self) -> tuple[socket.socket, Any]:
        caller, address = super().accept()
        if sum(other.fileno() >= 0 for other in self._callers) >= _MOST_CALLERS:
            caller.close()
            raise ConnectionAbortedError
        self._callers.add(caller)
        return caller, address


class GameEnd(_End):
    """Only a peer with the code gets past the TLS handshake."""

    def __init__(self, host: str = LOOPBACK, port: int = PORT) -> None:
        if not host.strip():  # The socket would take it for every address.
            raise PatienceError("The address is empty. Give one of this computer's, or leave out --host.")
        self.code = pairing_code.new_code()
        self._context = pairing_code.game_context(self.code)
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = _Door(socket.create_server((host, port), family=family))
        except (OSError, TypeError) as error:
            raise PatienceError(
                f"Cannot listen on {host}, port {port} ({error}). Give one of this computer's addresses "
                "with --host, and a free port with --port."
            ) from error
        self.host, self.port = self._socket.getsockname()[:2]
        self._orders: queue.Queue[Order] = queue.Queue(_MOST_ORDERS)
        self._outboxes: tuple[_Outbox, ...] = ()
        self._scene: Snapshot | None = None
        self._start()

    @property
    def connected(self) -> bool:
        return bool(self._outboxes)

    def orders(self) -> list[Order]:
        return [self._orders.get() for _ in range(self._orders.qsize())]

    def show(self, scene: Snapshot) -> None:
        if scene != self._scene:
            self._scene = scene
            for outbox in self._outboxes:
                self._soon(outbox.due.set)

    def send_audio(self, audio: bytes) -> None:
        """From any thread."""
        for outbox in self._outboxes:
            outbox.audio.append(audio)
            self._soon(outbox.due.set)

    async def _run(self) -> None:
        async with serve(
            self._attend,
            sock=self._socket,
            ssl=self._context,
            origins=[None],  # Every web page sends an Origin.
            server_header=None,
            max_size=LARGEST_ORDER,
            **_AT_BOTH_ENDS,
        ):
            await self._closing.wait()

    async def _attend(self, console: ServerConnection) -> None:
        outbox = _Outbox()
        self._outboxes += (outbox,)
        sending = asyncio.create_task(self._send(console, outbox))
        try:
            async for message in console:
                with suppress(queue.Full):
                    self._orders.put_nowait(read_order(message))
        except (ValueError, RecursionError):
            await console.close(CloseCode.POLICY_VIOLATION)
        except ConnectionClosed:
            pass
        finally:
            self._outboxes = tuple(other for other in self._outboxes if other is not outbox)
            sending.cancel()

    async def _send(self, console: ServerConnection, outbox: _Outbox) -> None:
        sent = None
        with suppress(ConnectionClosed):
            while True:
                outbox.due.clear()
                if (scene := self._scene) and scene is not sent:
                    sent = scene
                    await console.send(as_text(scene))
                elif outbox.audio:
                    await console.send(outbox.audio.popleft())
                else:
                    await outbox.due.wait()


@dataclass(frozen=True)
class Contact:
    """The last that the console saw of the game, and what is wrong if it sees no more."""

    trouble: str = ""
    scene: Snapshot | None = None
    game: Game | None = None


class ConsoleEnd(_End):
    """It connects again by itself for as long as it is open. `hear` is called on its thread."""

    def __init__(self, host: str, port: int, code: str, hear: Callable[[bytes], None]) -> None:
        self._context = pairing_code.console_context(code)
        self._host, self._port, self._hear = host, port, hear
        self._game: ClientConnection | None = None
        self.contact = Contact(f"Connecting to {host}, port {port}.")
        self._start()

    def send(self, order: Order) -> None:
        """With no link it is dropped: it would come too late to mean the same."""
        if game := self._game:
            asyncio.run_coroutine_threadsafe(game.send(as_text(order)), self._loop)

    async def _run(self) -> None:
        staying = asyncio.create_task(self._stay_connected())
        await self._closing.wait()
        # Without a goodbye the game takes seconds to find it gone. The answer comes behind any unread sound.
        if game := self._game:
            await game.close()
        staying.cancel()

    async def _stay_connected(self) -> None:
        place = f"{self._host}, port {self._port}"
        while True:
            try:
                await self._follow()
                trouble = "The game has closed."
            except ssl.SSLCertVerificationError:
                trouble = (
                    f"The program at {place} does not have this pairing code. Check the code, "
                    "and open the console again."
                )
            except (OSError, WebSocketException, ValueError, PatienceError):
                trouble = f"There is no link to the game at {place}. Trying again."
            self._game, self.contact = None, Contact(trouble, self.contact.scene, self.contact.game)
            await asyncio.sleep(RETRY_SECONDS)

    async def _follow(self) -> None:
        async with connect(
            f"wss://{pairing_code.GAME}/",
            host=self._host,
            port=self._port,
            ssl=self._context,
            proxy=None,
            **_AT_BOTH_ENDS,
        ) as self._game:
            async for message in self._game:
                if isinstance(message, bytes):
                    self._hear(message)
                    continue
                scene, last = read_scene(message), self.contact
                same_table = last.scene and last.scene.table == scene.table
                self.contact = Contact("", scene, last.game if same_table else scene.game())
