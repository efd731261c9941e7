import pytest

from gooseneck.secrets import Redactor, is_secret_name


@pytest.mark.parametrize(
    "name", ["DB_PASSWORD", "db.passwd", "DB_PWD", "apiKey", "client-secret", "TOKEN", "dbpassword"]
)
def test_secret_names(name):
    assert is_secret_name(name)


@pytest.mark.parametrize("name", ["TOKEN_COUNT", "PWD", "PASSWORD_FILE", "KEY", "BYPASS"])
def test_plain_names(name):
    assert not is_secret_name(name)


def test_a_secret_is_hidden_also_when_url_encoded():
    redactor = Redactor()
    redactor.add("p@ss word/1")
    assert redactor.redact("xp@ss word/1 p%40ss%20word%2F1 p%40ss+word%2F1") == "x*** *** ***"


def test_a_short_secret_is_hidden_only_as_a_whole_word():
    redactor = Redactor()
    redactor.add("etl")
    assert redactor.redact("etl:etl@host kettle_etl metler") == "***:***@host kettle_*** metler"


@pytest.mark.parametrize(
    "text",
    [
        "postgres://etl:{}@db/dw",
        "jdbc:postgresql://db/dw?user=etl&password={}&ssl=true",
        "jdbc:sqlserver://db;Password={};x=1",
        "mysql --password={} dw",
    ],
)
def test_a_password_in_a_url_or_command_is_hidden_unless_it_is_a_reference(text):
    assert Redactor().redact(text.format("s3@cret")) == text.format("***")
    assert Redactor().redact(text.format("${PW}")) == text.format("${PW}")


@pytest.mark.parametrize("text", ["http://h:80/a@b", "x://h:1433;user=a@b", "where password=?"])
def test_what_only_resembles_one_is_shown(text):
    assert Redactor().redact(text) == text
