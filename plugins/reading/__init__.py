"""Readers for text, web pages, PDF, office files, books, tables, JSON, chats and mail."""

from .books import epub, fb2
from .delimited import table
from .json_records import json_file, json_lines
from .office import docx
from .opendocument import odt
from .parquet import parquet
from .pdf_pages import pdf
from .plain import markdown, text
from .rich_text import rtf
from .slides import pptx
from .spreadsheets import workbook
from .subtitles import subtitles
from .web import html

# isort: split
# These claim some of the files of a reader above, and so must come after it.
from .mail import eml, mail_folder, mbox
from .whatsapp import whatsapp

__all__ = [
    "docx",
    "eml",
    "epub",
    "fb2",
    "html",
    "json_file",
    "json_lines",
    "mail_folder",
    "markdown",
    "mbox",
    "odt",
    "parquet",
    "pdf",
    "pptx",
    "rtf",
    "subtitles",
    "table",
    "text",
    "whatsapp",
    "workbook",
]
