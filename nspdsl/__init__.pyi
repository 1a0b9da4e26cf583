from . import decoding as decoding
from . import reports as reports
from . import rules as rules
from . import search as search
from .documents import read_document as read_document
from .errors import InputError as InputError
from .errors import LimitError as LimitError
from .errors import WriterError as WriterError
from .language import Language as Language
from .language import Program as Program
from .language import compile as compile
from .language import run as run
from .shortcuts import ask as ask
from .shortcuts import verify as verify
from .tagging import Prepared as Prepared
from .tagging import Tag as Tag
from .tagging import prepare as prepare
from .tagging import tag as tag
from .values import Date as Date
from .values import Duration as Duration
from .values import Null as Null
from .values import Number as Number
from .values import Pair as Pair
from .values import Time as Time
from .values import Type as Type
from .writers.chat import ChatWriter as ChatWriter

__version__: str
