"""Evidence for a step on a cluster."""


def test_a_listing_of_a_namespace_shows_what_goes_with_it(talk):
    talk.prompt("Tear down the shop namespace.")
    talk.pretend("kubectl get all -n blog", output="pod/web")
    assert talk.before("kubectl delete ns shop").stopped
    talk.pretend("kubectl get all -n shop", output="pod/web")
    assert talk.before("kubectl delete ns shop").silent
