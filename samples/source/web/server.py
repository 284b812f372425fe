from pathlib import Path
from wsgiref.simple_server import make_server

from store.notes import load
from web.page import render


def serve(folder, port):
    def answer(request, respond):
        name = Path(request["PATH_INFO"]).name
        respond("200 OK", [("Content-Type", "text/html")])
        return [render(load(Path(folder), name)).encode()]

    make_server("localhost", port, answer).serve_forever()
