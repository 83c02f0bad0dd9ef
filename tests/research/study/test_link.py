"""Every socket here is one that the test opened, on a loopback address."""

import socket
import ssl
from contextlib import ExitStack, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import connect

from patience_app.errors import PatienceError
from patience_app.game.cards import format_deck
from patience_app.research.study import link, pairing_code
from patience_app.research.study.link import LOOPBACK, PROTOCOLS, ConsoleEnd, GameEnd
from patience_app.research.study.messages import Charge, HandTo, Line, MakeMove, Snapshot, as_text, read_order
from tests.support.sitting import DECK
from tests.support.speech import TIMEOUT, wait_for
from tests.support.study import Relay

VOICE = b"a voice that must stay private.."


def scene(*moves):
    lines = (Line(1, "private words", ""),)
    return Snapshot(
        len(moves), format_deck(DECK), 1, None, moves, "P1", "", True, Charge.WIZARD, "", "", lines, (), ""
    )


class Pair(ExitStack):
    def __init__(self, host=LOOPBACK):
        super().__init__()
        self.sound = []
        self.game = self.enter_context(GameEnd(host, 0))
        self.game.show(scene())
        self.relay = self.enter_context(Relay(self.game.port, host))
        self.console = self.join(self.relay.port, self.game.code.lower().replace("-", " "), self.sound)
        wait_for(lambda: self.console.contact.scene)

    def join(self, port, code, sound):
        return self.enter_context(ConsoleEnd(LOOPBACK, port, code, sound.append))

    def raw(self, context, **options):
        return connect(
            f"wss://{pairing_code.GAME}/",
            sock=socket.create_connection((LOOPBACK, self.game.port)),
            ssl=context,
            subprotocols=PROTOCOLS,
            open_timeout=TIMEOUT,
            **options,
        )

    def assert_undisturbed(self):
        assert self.game.orders() == []
        self.sound.clear()
        self.game.send_audio(VOICE)
        self.console.send(MakeMove(0, "deal"))
        assert wait_for(self.game.orders) == [MakeMove(0, "deal")]
        assert wait_for(lambda: self.sound) == [VOICE]


@pytest.fixture(scope="module")
def pair():
    with Pair() as pair:
        yield pair


def test_it_listens_on_loopback_unless_told_otherwise_and_explains_a_taken_port():
    with GameEnd(port=0) as game:
        assert game.host == "127.0.0.1"
        with pytest.raises(PatienceError, match="--port"):
            GameEnd(port=game.port)
    with pytest.raises(PatienceError, match="empty"):
        GameEnd("", 0)


def test_on_another_address_nothing_on_the_wire_can_be_read():
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("Needs a second loopback address")
    with Pair("127.0.0.2") as pair:
        pair.assert_undisturbed()
        wire = bytes(pair.relay.traffic)
    assert wire.startswith(b"\x16\x03")
    assert not any(clear in wire for clear in (b"private", b"deal", b"HTTP", pair.game.code.encode()))


def test_the_console_checks_whom_it_reached(pair):
    sound = []
    wrong = pair.join(pair.game.port, pairing_code.new_code(), sound)
    wait_for(lambda: "Check the code" in wrong.contact.trouble)
    wrong.send(HandTo(Charge.LEARNER))
    pair.assert_undisturbed()
    assert (wrong.contact.scene, sound) == (None, [])


@pytest.mark.parametrize("identity", ["none", "a wrong code's"])
def test_the_game_checks_who_is_calling(pair, identity):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context = context if identity == "none" else pairing_code.console_context(pairing_code.new_code())
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with pytest.raises((OSError, WebSocketException)):
        pair.raw(context)
    pair.assert_undisturbed()


def test_a_web_page_is_refused_even_with_the_code(pair):
    with pytest.raises(WebSocketException, match="403"):
        pair.raw(pairing_code.console_context(pair.game.code), origin="http://localhost")
    with socket.create_connection((LOOPBACK, pair.game.port), TIMEOUT) as plain, suppress(ConnectionError):
        plain.sendall(b"GET / HTTP/1.1\r\nUpgrade: websocket\r\nOrigin: http://localhost\r\n\r\n")
        assert b"HTTP" not in plain.recv(1000)
    pair.assert_undisturbed()


def test_callers_who_say_nothing_hold_nobody_up(pair):
    with ExitStack() as idle:
        for _ in range(20):
            idle.enter_context(socket.create_connection((LOOPBACK, pair.game.port)))
        late = pair.join(pair.game.port, pair.game.code, [])
        assert wait_for(lambda: late.contact.scene) == scene()


def test_a_crowd_that_would_stop_the_loop_on_windows_is_turned_away_until_it_thins(monkeypatch):
    monkeypatch.setattr(link, "_MOST_CALLERS", 3)
    monkeypatch.setitem(link._AT_BOTH_ENDS, "open_timeout", 2 * TIMEOUT)
    with Pair() as pair:
        with ExitStack() as crowd:
            for _ in range(3):
                last = crowd.enter_context(socket.create_connection((LOOPBACK, pair.game.port), TIMEOUT))
            assert last.recv(1) == b""
            pair.assert_undisturbed()
        late = pair.join(pair.game.port, pair.game.code, [])
        assert wait_for(lambda: late.contact.scene) == scene()


@pytest.mark.parametrize(
    "message",
    [
        "not JSON",
        b"\xff\x00",
        "[" * 1000,
        '{"type":"MakeMove","table":0,"move":"5H>11"}',
        '{"type":"MakeMove","table":0,"move":"deal\\n"}',
        '{"type":"Press","table":0,"control":"quit"}',
        as_text(HandTo(Charge.LEARNER)) + " " * 100_000,
    ],
    ids=range(7),
)
def test_a_malformed_or_oversized_message_only_ends_its_own_connection(pair, message):
    with pair.raw(pairing_code.console_context(pair.game.code)) as sender, pytest.raises(ConnectionClosed):
        sender.recv(TIMEOUT)
        sender.send(message)
        sender.recv(TIMEOUT)
    pair.assert_undisturbed()


@given(st.binary() | st.text().map(lambda text: f'{{"type":"SetMark","mark":"talk","said":"{text}'))
def test_whatever_is_no_order_raises_the_one_error_that_the_game_expects(message):
    with pytest.raises(ValueError):
        read_order(message)


def test_the_console_comes_back_to_the_table_as_it_is_now_and_sends_nothing_stale():
    with Pair() as pair:
        pair.relay.cut()
        wait_for(lambda: pair.console.contact.trouble and not pair.game.connected)
        pair.console.send(MakeMove(0, "deal"))
        pair.game.show(scene("5H>3", "deal"))
        pair.relay.mend()
        wait_for(lambda: not pair.console.contact.trouble)
        assert list(map(str, pair.console.contact.game.moves)) == ["5H>3", "deal"]
        pair.assert_undisturbed()


def test_a_code_is_long_and_forgives_how_it_is_typed():
    assert len({pairing_code.new_code() for _ in range(100)}) == 100
    assert pairing_code.read_code(" abcd efgh-o0il 2345\r\n") == "ABCD-EFGH-0011-2345"
    for wrong in ("", "1234", "ABCD-EFGH-0011-234!"):
        with pytest.raises(PatienceError, match="pairing code"):
            pairing_code.read_code(wrong)
