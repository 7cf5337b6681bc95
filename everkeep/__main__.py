from everkeep.cli.main import main

main()
