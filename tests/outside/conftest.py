import ssl

import pytest
import trustme


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture(scope="session")
def server_tls(authority):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return context


@pytest.fixture
def trust(authority, kit, monkeypatch):
    """Call it to make the test authority one that clients believe."""
    path = kit.write("authority.pem", authority.cert_pem.bytes())
    return lambda: monkeypatch.setenv("SSL_CERT_FILE", str(path))


@pytest.fixture(scope="session")
def encrypted():
    """How Spoon saves the word "password"."""
    return "Encrypted 2be98afc86aa7f2e4bb18bd63c99dbdde"
