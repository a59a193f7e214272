"""What notifications have stored stays readable, and its digests keep their meaning.

A change to one would send old news again, or ask again for a yes that was given.
"""

from hook_core.overview import summarize
from panel_app._notify import stored
from panel_app._notify.news import news_of
from panel_app._notify.settings import digest, load_settings
from support.machine import write_json

PHONE = {"server": "http://127.0.0.1:9", "topic": "cards", "replies": "answers", "token": "tk_a"}
URL = "json://127.0.0.1:9/news"
URL_NAME = "8d3793c005049bc0df743d581a98f544"
NEWS_KEY = "5625534bad2b6befabc50b94f9bd1bdf"
FINGERPRINT = "a9376902ad20779d90c9008d7043b82d"


def test_the_notify_folder(machine):
    machine.config(notify={"urls": [URL], "afterSeconds": 5, "on": ["permission"], "phone": PHONE})
    folder = machine.state_dir / "notify"
    write_json(folder / "told.json", {URL_NAME: {NEWS_KEY: 10.5}})
    write_json(folder / "troubles.json", {URL_NAME: {"cause": "JSON: it is down", "at": 80.0}})
    write_json(folder / "approved.json", {"phone": FINGERPRINT})
    env = machine.env
    settings = load_settings(env)
    [news] = news_of([summarize("s", [{"kind": "ask", "request": "a", "at": 10.5}])], settings)
    assert stored.load_told(env, digest(URL)) == {news.key: news.since}
    assert stored.last_trouble(env, digest(URL)) == stored.Trouble("JSON: it is down", 80.0)
    assert stored.load_approved_phone(env) == settings.phone.fingerprint
