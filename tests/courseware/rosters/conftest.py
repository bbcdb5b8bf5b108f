import socket
from email import message_from_bytes, policy
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller


@pytest.fixture
def smtp(settings):
    """A mail server on loopback. It keeps what it is sent, and knows no `unknown@`."""
    inbox = []

    class Handler:
        async def handle_RCPT(self, server, session, envelope, address, options):
            if address.startswith("unknown@"):
                return "550 No such mailbox"
            envelope.rcpt_tos.append(address)
            return "250 OK"

        async def handle_DATA(self, server, session, envelope):
            mail = message_from_bytes(envelope.content, policy=policy.default)
            text = mail.get_content()
            inbox.append(SimpleNamespace(to=envelope.rcpt_tos, subject=mail["Subject"], text=text))
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(Handler(), "127.0.0.1", port, server_hostname="localhost", ready_timeout=30)
    server.start()
    settings.EMAIL_ENABLED = True
    settings.MAILERS = {"default": {"OPTIONS": {"host": "127.0.0.1", "port": port}}}
    settings.PUBLIC_URL = "https://heldout.example.edu"
    yield inbox
    server.stop()
