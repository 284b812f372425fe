"""Jot, a toy notebook: the program that the sample mailing list is about."""

import sys

from web.server import serve

if __name__ == "__main__":
    serve(folder=sys.argv[1], port=8080)
