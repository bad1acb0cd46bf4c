"""Level files, from bytes to levels: the Map.txt form, XSB/SOK and SLC."""
