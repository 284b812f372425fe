from store.util import write_whole


def save(folder, name, text):
    write_whole(folder / f"{name}.txt", text)


def load(folder, name):
    return (folder / f"{name}.txt").read_text()
