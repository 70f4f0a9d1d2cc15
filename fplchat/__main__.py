from fplchat.cli import main

main()
