from kgweld.cli import main

main()
