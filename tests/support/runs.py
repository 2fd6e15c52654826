"""Break training runs off, and compare them."""


class Killed(BaseException):
    pass


def kill_at(step):
    def progress(name, done, total):
        if (name, done) == ("Training", step):
            raise Killed

    return progress


def same_files(first, second):
    contents = [{file.name: file.read_bytes() for file in folder.iterdir()} for folder in (first, second)]
    return contents[0] == contents[1]
