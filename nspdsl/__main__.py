from nspdsl.cli import main

main()
