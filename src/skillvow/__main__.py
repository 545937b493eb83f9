from skillvow.cli import main

main()
