"""Common given names and surnames, by which a column of people is known whatever it is called.

It need only hold a fair share of any list of people. Names that are also places, colours or months are left out.
"""

_GIVEN = """
aaron abdul abdullah abigail adam adrian agnes ahmad ahmed aisha akira alan albert alberto alejandro alessandro alex
alexander alexandra alexei alfred ali alice alicia alison amanda amelia amina amir amit amy ana ananya anders andre
andrea andreas andrei andrew andy angela anil anita anja ann anna anne anthony anton antonio arjun arthur ashley ayse
barbara beatriz ben benjamin bernard beth betty bill birgit bob boris brandon brenda brian bruce bruno camila carl
carla carlos carmen carol caroline catherine charles charlie cheryl chiara chloe chris christian christina christine
christopher claire clara claudia colin craig cristina cynthia dan daniel daniela danielle dave david deborah debra
deepak denise dennis diana diane diego dieter dmitri donald donna doris dorothy douglas dylan eduardo edward elena
elif elizabeth ellen emily emma emmanuel emre enrique eric erik erin ethan eva eve evelyn fatima fatma felix fernando
fiona francesca francesco francisco francois frank fred gabriel gabriela gary george gerald giovanni giulia giuseppe
gloria greg gregory hannah hans harold harry haruto hassan heather heidi helen helena henri henry hiroshi hugo hussein
ian ibrahim igor ines ingrid irene irina isabel isabella isabelle ivan jack jacob jacqueline jacques james jamie
jane janet janice jason javier jean jeff jeffrey jennifer jenny jens jeremy jerry jessica jill jim joan joanna joao joe
johan johann john jonas jonathan jorge jose joseph joshua joyce juan judith judy julia julian julie jurgen justin karen
karim karin karl katarzyna kate katherine kathleen kathryn katie keith kelly ken kenji kenneth kevin kimberly klaus
kofi krzysztof kwame kyle larry lars laura lauren lawrence layla lena leo leon liam linda lisa liz lori louis louise
luca lucas lucia lucy luis luisa lukas luke mahmoud manuel marc marco marcus margaret maria marie marilyn mario mark
marta martha martin mary matt matteo matthew maya megan mehmet mei melissa mia michael michel michelle miguel mike
mohamed mohammad mohammed monica monika muhammad mustafa nadia nancy natalia natalie natasha nathan neha neil nicholas
nick nicolas nicole nikhil nina noah noor olga oliver olivia omar oscar oskar pablo pamela paolo patricia patrick paul
paula pedro peter petra philip philippe pierre piotr pooja priya rachel rafael rahul raj rajesh ralph ramesh ravi
raymond rebecca ricardo richard rita robert roberto roger rohan ronald rosa roy ruth ryan sabine sally sam samantha
samuel sandra sanjay sara sarah scott sean sebastian sergei sergio sharon shirley silvia simon sofia sophia sophie
stefan stephanie stephen steve steven sunil suresh susan susanne sven takashi tariq tatiana teresa terry theresa thomas
tim timothy tina tom tomasz tony tracy tyler ursula valentina vanessa vera victor vijay vikram vincent vladimir walter
wayne wei wendy william wolfgang yasmin youssef yuki yusuf zachary zainab zeynep zoe
"""
_SURNAMES = """
adams ahmed allen alvarez andersen anderson andersson bailey baker bauer becker bennett bianchi campbell carter castro
chan chang chen choi clark clarke cohen collins cooper costa cruz das davies davis demir diaz dubois dupont edwards
evans fernandes fernandez ferreira fischer flores garcia gomez gonzalez gupta gutierrez hansen harris hernandez
hoffmann huang hughes ito ivanov ivanova jansen jensen jimenez johansson johnson jones kaur kaya khan kim kobayashi
kowalski kumar larsen lee lefebvre lewis lim lin liu lopez martinez mendoza meyer miller mitchell moore morales
moreau morgan morris muller murphy nakamura nelson nguyen nielsen novak nowak obrien okafor oliveira olsen ortiz parker
patel pereira perez peterson petrov pham phillips ramirez ramos rao reddy reyes richardson rivera roberts robinson
rodrigues rodriguez rogers romero rossi ruiz russo sanchez santos sato schmidt schneider schulz shah sharma silva singh
smith souza stewart sullivan takahashi tanaka taylor thompson torres tran turner vargas wagner walker wang watanabe
watson weber williams wilson wong wright wu yamamoto yang yilmaz zhang zhao zhou
"""
PERSON_NAMES = frozenset(f"{_GIVEN} {_SURNAMES}".split())
TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr", "prof", "herr", "frau", "mme", "sra"})
# As in San Diego.
STARTS_OF_PLACES = frozenset({"san", "santa", "sao", "st", "saint", "fort", "port", "lake", "mount"})
