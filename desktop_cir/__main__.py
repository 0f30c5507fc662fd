from desktop_cir.cli import main

main()
