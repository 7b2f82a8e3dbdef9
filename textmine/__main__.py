from textmine.terminal.cli import main

main()
