"""Readers for text, Markdown, HTML, PDF, DOCX, CSV, TSV, XLSX, JSON and JSON Lines."""

from .delimited import table
from .json_records import json_file, json_lines
from .office import docx
from .pdf_pages import pdf
from .plain import markdown, text
from .spreadsheets import xlsx
from .web import html

__all__ = ["docx", "html", "json_file", "json_lines", "markdown", "pdf", "table", "text", "xlsx"]
