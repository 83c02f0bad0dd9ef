from patience_app.cli.main import main

main(prog_name="patience")
