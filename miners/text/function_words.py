"""Words that carry grammar rather than meaning, in their folded form."""

ENGLISH = frozenset(
    """a about above according after against all along also although among am an and another any are
    as at be because been before being below besides between both but by can could despite did do
    does during each either even every few following for from had has have he her here him his how
    however i if in including instead into is it its many meanwhile more most much my neither nor
    not now of on once only or other our over several she should since so some such than that the
    their them then there these they this those though through thus to today tomorrow under unless
    unlike until upon was we were what when where whether which while who whose why with within
    without would yesterday yet you your""".split()
)

JAPANESE = frozenset(
    """が を に へ と で の は も や か ね よ から まで より など だけ しか ほど ば て し
    ので のに けれど だ です でし ます まし ませ た な ない なかっ ぬ ん ず う れる れ られる られ
    せる させる いる い ある あっ あり する さ なる なっ こと もの これ それ あれ この その あの
    たり ながら また および そして しかし""".split()
)

FUNCTION_WORDS = ENGLISH | JAPANESE
