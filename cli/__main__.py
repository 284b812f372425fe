from orepipe.cli.main import main

main()
