"""What tensorsleuth starts in the user's interpreter. Python 3.8 and later, standard library only.

    agent.py describe [KIND NAME ...]  the interpreter, and what a "file" or "module" needs, as JSON
    agent.py serve WORKSPACE IMPORTS   import once, then fork a child for each run
    agent.py once WORKSPACE RUN        one run, in this process
"""
import sys


def main() -> None:
    if sys.version_info < (3, 8):
        sys.exit("it is Python %d.%d, and 3.8 or later is needed" % sys.version_info[:2])
    import os

    here = os.path.dirname(os.path.realpath(__file__))
    if sys.path[0] != here:  # PYTHONSAFEPATH
        sys.path.insert(0, here)
    if sys.argv[1] == "describe":
        from _tensorsleuth.survey import describe

        describe.main(sys.argv[2:])
        return

    from _tensorsleuth.hosting import server

    del sys.path[0]
    server.main(*sys.argv[1:])


if __name__ == "__main__":
    main()
