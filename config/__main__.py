from config.commands.cli import main

main()
