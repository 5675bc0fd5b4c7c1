"""A program that answers each line with a line."""

import subprocess


class Piped:
    """Use it in a `with`."""

    def __init__(self, command, folder=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(command, cwd=folder, text=True, **pipes)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._process.kill()
        self._process.communicate()

    def ask(self, *words):
        print(*words, file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        assert answer, "the program has stopped"
        return answer.rstrip("\n")
