from docmap.cli import main

main()
