"""Reading the files that people bring from chats, forums and spreadsheets. Plain Python."""
