from reductions.cli import main

main()
