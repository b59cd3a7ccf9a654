"""The report as a PDF. Qt lays it out, since it finds a font for any script in the user's text.

Its rich text knows only part of HTML, so the charts become pictures and the styles are its own.
"""

from __future__ import annotations

import html
import re

from PySide6.QtCore import QBuffer, QEventLoop, QMarginsF, QRectF, QSize, QSizeF, Qt, QUrl
from PySide6.QtGui import QFont, QImage, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument
from PySide6.QtSvg import QSvgRenderer

from workbench.model.resources import resource

DOTS_PER_INCH = 96  # so that the page's pixels are those of a browser
MARGIN_MM = 16
CHART_SHARPNESS = 3
CAPTION_HEIGHT = 30
CAPTION_PIXELS = 12
CHART = re.compile(r"<figcaption>([^<]*)</figcaption>(<svg .*?</svg>)", re.DOTALL)
STYLES = re.compile(r"<style>.*?</style>", re.DOTALL)
KNOWN_TAGS = {"figure": "div", "figcaption": "h4", "details": "div", "summary": "h4"}
UNKNOWN_TAG = re.compile(rf"<(/?)({'|'.join(KNOWN_TAGS)})>")


def document_of(page: str) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultStyleSheet(resource("report_pdf.css").read_text(encoding="utf-8"))
    page = STYLES.sub("", page, count=1)
    page = CHART.sub(lambda chart: _picture_tag(chart, document), page)
    page = UNKNOWN_TAG.sub(lambda tag: f"<{tag[1]}{KNOWN_TAGS[tag[2]]}>", page)
    document.setHtml(page.replace("<table>", '<table width="100%" cellspacing="0">'))
    return document


def pdf_bytes(page: str) -> bytes:
    """It touches no widget, so any thread may call it."""
    QEventLoop()  # gives this thread the dispatcher that the layout's timers ask for
    document = document_of(page)
    contents = QBuffer()
    contents.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(contents)
    writer.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))
    writer.setResolution(DOTS_PER_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    margins = QMarginsF(MARGIN_MM, MARGIN_MM, MARGIN_MM, MARGIN_MM)
    writer.setPageMargins(margins, QPageLayout.Unit.Millimeter)
    document.documentLayout().setPaintDevice(writer)
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    document.print_(writer)
    return bytes(contents.data().data())


def _picture_tag(chart: re.Match[str], document: QTextDocument) -> str:
    """Its caption is in the picture, so that no page ends between them."""
    renderer = QSvgRenderer(chart[2].encode())
    size = renderer.defaultSize() + QSize(0, CAPTION_HEIGHT)
    picture = QImage(size * CHART_SHARPNESS, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.white)
    font = QFont()
    font.setPixelSize(CAPTION_PIXELS)
    font.setBold(True)
    with QPainter(picture) as painter:
        painter.scale(CHART_SHARPNESS, CHART_SHARPNESS)
        painter.setFont(font)
        caption_area = QRectF(0, 0, size.width(), CAPTION_HEIGHT)
        wrapped = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(caption_area, wrapped, html.unescape(chart[1]))
        painter.setFont(QFont())
        renderer.render(painter, QRectF(caption_area.bottomLeft(), renderer.defaultSize()))
    name = f"chart{chart.start()}"
    document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
    return f'<p><img src="{name}" width="{size.width()}" height="{size.height()}"></p>'
