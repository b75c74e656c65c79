from pdfmill.cli import main

main()
