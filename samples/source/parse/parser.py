from parse.lexer import tokens
from parse.util import slug


def links(text):
    inside_link = False
    for _, token in tokens(text):
        if inside_link and token != "]]":
            yield slug(token)
        inside_link = token == "[["
