"""`python -m incipient`."""

import sys

from incipient.cli import main

if __name__ == "__main__":
    sys.exit(main())
