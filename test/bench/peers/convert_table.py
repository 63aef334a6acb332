"""python convert_table.py CSV OUTPUT: writes the table as .parquet with pyarrow's defaults, or as .xlsx with openpyxl."""

import os
import sys

import openpyxl
import pyarrow.csv
import pyarrow.parquet

source, output = sys.argv[1:]
table = pyarrow.csv.read_csv(source)
if output.endswith(".parquet"):
    pyarrow.parquet.write_table(table, f"{output}.part")
else:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Data")
    sheet.append(table.column_names)
    for row in zip(*(column.to_pylist() for column in table.columns)):
        sheet.append(row)
    book.save(f"{output}.part")
os.rename(f"{output}.part", output)
