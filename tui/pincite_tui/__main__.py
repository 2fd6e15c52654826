"""`python -m pincite_tui`"""

from pincite_tui.cli import main

main()
