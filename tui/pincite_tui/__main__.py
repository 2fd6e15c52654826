from pincite_tui.cli import main

main()
