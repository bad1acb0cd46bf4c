"""Words that an id or a name can be mistaken for, in English and Spanish, without accents."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the my your el la un una mi tu")

# These have capitals in the middle of a sentence too.
WORDS_OF_THE_GAME = _words("""
    adjourn bishop black blitz board castle check checkmate chess club computer cup draw game gambit king knight level
    mate move nn pawn player pupil puzzle queen resign rook round stalemate teacher tournament white
    ajedrez alfil blancas caballo dama jaque negras partida peon reina rey tablas torre
    january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday
""")

EVERYDAY_WORDS = ARTICLES | _words("""
    about after again all also always am and another any anyone are as ask at attack away back bad be beat because been
    before best better big blunder boring both boy but by bye came can cannot capture cheat cheater child class clever
    clock close come cool could day defence did do does done down each easy end even ever every everyone fair fast
    find fine first for fork former free friend from fun funny games get gg girl give gl go going good got great guest
    had haha happy hard has have he hello help her here hey hf hi him his home homework how if in is it its just keep
    kid know last late later learn left lesson let like little lol long look lose loser loss lost lot love luck lucky
    lunch made make man many match maybe me mine mistake more most moves much must name never new next nice no nobody
    none noob not nothing now of off oh ok okay old on once one only oops open opening or other our out over own piece
    pieces pin plan play played playing please point quick ready really rematch right rude sad said same say school
    see she should side slow so some someone soon sorry start still stop student sure take talk team test than thank
    thanks that their them then there these they thing think this three time to today tomorrow too top trap try turn
    two undo up us user very wait want was way we week well went were what when where which who why win winner wins
    with won work would wow wp wrong yay year yes you
    ace amber angel art autumn baker bear bell bill bird blue bright brook brown buddy chance chase cook dawn drew
    faith field fox frank gold grace grant gray green grey guy hall hero hill holly honey hope hunter ivy jack joy
    lane lily mark max miles min page park pat penny price ray red rich river rob rock rose ruby sky small star stone
    storm strong sue summer sun sunny swift violet ward west wild will winter wise wolf wood young
    adios ahora al alba algo amigo aqui bien blanca blanco buen buena bueno clara clase como con cruz de del dos ella
    en eres es esa ese eso esta este ganar gane gracias hay hola juego jugada jugar las le leon lo los luna luz mal mar
    mas muy nada otra otro para paz pero por que rosa se si sin sol soy su suerte te tengo todo vale vamos victoria ya
    yo
""")
