"""`python -m txlib` is the `txlib` command."""

import sys

from txlib.cli import main

sys.exit(main())
